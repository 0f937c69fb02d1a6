#include "support/writer.h"

#include "support/text.h"

namespace cambrian {

Writer::Block::~Block() {
  --out_.depth_;
  out_.gap_ = false;
  if (closer_ == "}" && out_.text_.ends_with("{\n")) {
    out_.text_.insert(out_.text_.size() - 1, closer_);
  } else {
    out_.lines(closer_);
  }
}

void Writer::between(std::string_view text) {
  --depth_;
  gap_ = false;
  lines(text);
  ++depth_;
}

void Writer::lines(std::string_view text) {
  if (text.empty()) return;
  if (text.ends_with('\n')) text.remove_suffix(1);
  if (gap_ && !text_.empty() && !text_.ends_with("{\n")) text_ += '\n';
  gap_ = false;
  for (const std::string_view part : split(text, "\n")) {
    if (!part.empty()) text_.append(std::size_t{depth_} * indent_width_, ' ').append(part);
    text_ += '\n';
  }
}

}  // namespace cambrian
