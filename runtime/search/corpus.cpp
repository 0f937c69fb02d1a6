#include "search/corpus.h"

namespace cambrian::search {

void Corpus::merge(const Corpus& learned, const Corpus& base) {
  bool has_grown = false;
  for (std::size_t edge = 0; edge < leads.size(); ++edge) {
    Lead& own = leads[edge];
    const Lead& theirs = learned.leads[edge];
    const Lead& before = base.leads[edge];
    if (theirs.is_covered && !own.is_covered) {
      own = theirs;
      has_grown = true;
    } else if (theirs.is_covered == own.is_covered) {
      own.effort += theirs.effort - std::min(theirs.effort, before.effort);
      own.is_computed = own.is_computed || theirs.is_computed;
      if (theirs.example != before.example && !theirs.is_beaten_by(own.distance, own.length)) {
        own.example = theirs.example;
        own.distance = theirs.distance;
        own.length = theirs.length;
      }
    }
  }
  if (learned.accepted != base.accepted) accepted = learned.accepted;
  fruitless_work = has_grown ? learned.fruitless_work
                             : fruitless_work + learned.fruitless_work -
                                   std::min(learned.fruitless_work, base.fruitless_work);
}

}  // namespace cambrian::search
