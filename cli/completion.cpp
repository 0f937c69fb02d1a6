#include "cli/completion.h"

#include "support/containers.h"
#include "support/text.h"
#include "support/writer.h"

namespace cambrian::cli {

std::string completion_script(std::string_view shell, const std::vector<Completion>& commands) {
  Writer out(2);
  if (shell == "zsh") out.lines("autoload -U +X bashcompinit && bashcompinit");
  {
    const auto function = out.block("_cambrian()");
    out.lines("local word=${COMP_WORDS[COMP_CWORD]} words=");
    out.lines(R"(case "${COMP_WORDS[1]} ${COMP_WORDS[COMP_CWORD - 1]} $word" in)");
    for (const Completion& each : commands) {
      std::vector<std::string> names;
      for (const auto& [name, words] : each.flags) {
        names.push_back("--" + name);
        if (!words.empty()) out.line("'{} --{} '*) words='{}' ;;", each.command, name, words);
      }
      out.line("'{} '*' -'*) words='{}' ;;", each.command, join(names, " "));
    }
    out.lines("esac");
    out.line("((COMP_CWORD == 1)) && words='{} --help --version'",
             join(map_each(commands, [](const Completion& each) { return each.command; }), " "));
    out.lines(R"(COMPREPLY=($(compgen -W "$words" -- "$word")))");
  }
  out.lines("complete -o default -F _cambrian cambrian");
  return out.text();
}

}  // namespace cambrian::cli
