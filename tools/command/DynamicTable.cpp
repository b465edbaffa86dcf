#include "DynamicTable.h"

#include <algorithm>
#include <map>

namespace secheap::command {
namespace {

using Tags = std::map<GElf_Sxword, GElf_Xword>;

uint64_t offsetOf(const ElfReader &File, uint64_t Address) {
  for (const GElf_Phdr &Segment : File.segments())
    if (Segment.p_type == PT_LOAD && Address - Segment.p_vaddr < Segment.p_filesz)
      return Address - Segment.p_vaddr + Segment.p_offset;
  throw File.damage();
}

const GElf_Word *wordsAt(const ElfReader &File, uint64_t Offset, uint64_t Count) {
  return static_cast<GElf_Word *>(File.data(Offset, Count * sizeof(GElf_Word), ELF_T_WORD)->d_buf);
}

/// No tag gives that number. A GNU hash table shows it by where its last chain ends.
uint64_t countSymbols(const ElfReader &File, const Tags &Values) {
  if (const auto Hash = Values.find(DT_HASH); Hash != Values.end())
    return wordsAt(File, offsetOf(File, Hash->second), 2)[1];
  const auto Hash = Values.find(DT_GNU_HASH);
  if (Hash == Values.end())
    return 0;
  const uint64_t Table = offsetOf(File, Hash->second);
  const GElf_Word *Head = wordsAt(File, Table, 4);
  const uint64_t BucketCount = Head[0];
  const uint64_t FirstHashed = Head[1];
  const uint64_t Buckets = Table + 4 * sizeof(GElf_Word) + Head[2] * sizeof(GElf_Xword);
  if (BucketCount == 0)
    return 0;
  const GElf_Word *Starts = wordsAt(File, Buckets, BucketCount);
  const uint64_t LastStart = *std::max_element(Starts, Starts + BucketCount);
  if (LastStart == 0)
    return 0;
  constexpr uint64_t LongestChain = 1 << 16;
  for (uint64_t Index = LastStart; Index < LastStart + LongestChain; Index++)
    if (*wordsAt(File, Buckets + (BucketCount + Index - FirstHashed) * sizeof(GElf_Word), 1) & 1)
      return Index + 1;
  throw File.damage();
}

} // namespace

DynamicTable::DynamicTable(const ElfReader &File, const GElf_Phdr &Segment) {
  Tags Values;
  std::vector<uint64_t> NeededAt;
  Elf_Data *Entries = File.data(Segment.p_offset, Segment.p_filesz, ELF_T_DYN);
  GElf_Dyn Entry;
  for (int Index = 0; gelf_getdyn(Entries, Index, &Entry) && Entry.d_tag != DT_NULL; Index++) {
    if (Entry.d_tag == DT_NEEDED)
      NeededAt.push_back(Entry.d_un.d_val);
    else
      Values[Entry.d_tag] = Entry.d_un.d_val;
  }
  IsPositionIndependentProgram = (Values[DT_FLAGS_1] & DF_1_PIE) != 0;
  if (Values[DT_STRSZ] == 0)
    return;

  const std::string_view Strings = File.bytes(offsetOf(File, Values[DT_STRTAB]), Values[DT_STRSZ]);
  const auto StringAt = [&](uint64_t Offset) {
    if (Offset >= Strings.size())
      throw File.damage();
    return Strings.substr(Offset, Strings.find('\0', Offset) - Offset);
  };
  for (const uint64_t Offset : NeededAt)
    Needed.emplace_back(StringAt(Offset));

  const uint64_t Count = countSymbols(File, Values);
  if (Count == 0)
    return;
  Elf_Data *Symbols =
      File.data(offsetOf(File, Values[DT_SYMTAB]), Count * sizeof(GElf_Sym), ELF_T_SYM);
  GElf_Sym Symbol;
  for (int Index = 0; gelf_getsym(Symbols, Index, &Symbol); Index++)
    if (Symbol.st_shndx != SHN_UNDEF)
      Defined.insert(StringAt(Symbol.st_name));
}

} // namespace secheap::command
