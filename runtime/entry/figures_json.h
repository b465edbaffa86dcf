// The statistics as the members of a JSON object.
#pragma once

#include "entry/figures.h"
#include "options/table.h"

namespace secheap::entry {

// The writer has number(), text() and flag(), which take a key and a value; openObject() and
// openArray(), which take a key that is empty within an array; and closeObject() and closeArray().
template <class Writer> void writeMembers(const Figures &figures, Writer &out) {
  out.text("version", SECHEAP_VERSION);
  out.text("backend", figures.backendName());
  // Names in place of pointers to them, which the loader would have to relocate.
  static constexpr struct {
    char key[24];
    uint64_t Figures::*member;
  } kNumbers[] = {
#define SECHEAP_FIGURE(field, name, type, help) {#name, &Figures::field},
#include "entry/figures.def"
  };
  for (const auto &each : kNumbers)
    if (figures.*each.member != kAbsent)
      out.number(each.key, figures.*each.member);

  if (figures.isShadowed()) {
    out.text("allocator", figures.allocator);
    out.flag("table_of_blocks", figures.hasIndex);
    if (!figures.limit.empty())
      out.text("off_because", figures.limit);
  } else {
    out.text("guard_method", figures.guardMethod());
    out.openArray("entropy");
    forEachEntropyRange(figures, [&](const EntropyRange &range) {
      out.openObject("");
      out.number("from", range.from);
      out.number("to", range.to);
      out.number("bits", range.bits);
      out.number("draw_kib", range.drawKib);
      out.closeObject();
    });
    out.closeArray();
  }

  out.openObject("errors");
  for (size_t kind = 0; kind < report::kKinds; kind++)
    out.number(report::kKindNames[kind], figures.counts->errors[kind].load());
  out.closeObject();

  out.openArray("suppressions");
  for (size_t index = 0; index < figures.suppressions.count; index++) {
    const report::LineCount &each = figures.suppressions.first[index];
    out.openObject("");
    out.number("line", each.number);
    out.text("text", each.line);
    out.number("hits", each.hits.load());
    out.closeObject();
  }
  out.closeArray();

  out.text("settings", figures.sealName());
  out.openObject("options");
  for (const OptionRow &row : kOptionRows) {
    if (row.type == OptionType::Flag)
      out.flag(row.name, row.get(*figures.options) != 0);
    else if (row.type == OptionType::Number)
      out.number(row.name, row.get(*figures.options));
    else
      out.text(row.name, row.type == OptionType::Path ? row.path(*figures.options)
                                                      : row.word(row.get(*figures.options)));
  }
  out.closeObject();
}

} // namespace secheap::entry
