#include "ElfReader.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace secheap::command {

ElfReader::OpenFile::~OpenFile() {
  if (Descriptor >= 0)
    close(Descriptor);
}

std::unique_ptr<ElfReader> ElfReader::open(const std::string &Path) {
  const std::string Refusal = "cannot read " + Path;
  // Opening a pipe would block, and opening a device may set it going.
  struct stat Facts = {};
  if (stat(Path.c_str(), &Facts) != 0)
    throw Error(withErrno(Refusal));
  if (!S_ISREG(Facts.st_mode) && !S_ISDIR(Facts.st_mode))
    throw Error(Refusal + ": it is not a regular file");

  std::unique_ptr<ElfReader> Reader(new ElfReader);
  Reader->Name = Path;
  Reader->Size = Facts.st_size;
  const int Descriptor = Reader->File.Descriptor =
      ::open(Path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  // To libelf, a file whose header is damaged is no ELF file.
  char Magic[SELFMAG] = {};
  if (Descriptor < 0 || pread(Descriptor, Magic, sizeof Magic, 0) < 0)
    throw Error(withErrno(Refusal));
  if (std::string_view(Magic, sizeof Magic) != ELFMAG)
    return nullptr;
  // It is not mapped, since a file that shrank meanwhile would end the command by SIGBUS.
  elf_version(EV_CURRENT);
  Reader->adopt(elf_begin(Descriptor, ELF_C_READ, nullptr));
  return Reader;
}

ElfReader::ElfReader(std::string Bytes) : Size(Bytes.size()), Image(std::move(Bytes)) {
  elf_version(EV_CURRENT);
  adopt(elf_memory(Image.data(), Image.size()));
}

void ElfReader::adopt(Elf *Begun) {
  Handle.reset(Begun);
  if (!gelf_getehdr(Begun, &Header))
    throw damage();
}

void ElfReader::requireBytes(uint64_t Offset, uint64_t Count) const {
  if (Count != 0 && (Offset > Size || Count > Size - Offset))
    throw damage();
}

// libelf shortens a table that is cut short, so these two compare it with the header.

std::vector<GElf_Phdr> ElfReader::segments() const {
  size_t Count = 0;
  if (elf_getphdrnum(Handle.get(), &Count) != 0 || Count < Header.e_phnum)
    throw damage();
  std::vector<GElf_Phdr> Found(Count);
  for (size_t Index = 0; Index < Count; Index++)
    if (!gelf_getphdr(Handle.get(), static_cast<int>(Index), &Found[Index]))
      throw damage();
  return Found;
}

std::vector<GElf_Shdr> ElfReader::sections() const {
  size_t Count = 0;
  if (elf_getshdrnum(Handle.get(), &Count) != 0 || (Count == 0 && Header.e_shoff != 0))
    throw damage();
  std::vector<GElf_Shdr> Found(Count);
  for (size_t Index = 0; Index < Count; Index++)
    if (!gelf_getshdr(elf_getscn(Handle.get(), Index), &Found[Index]))
      throw damage();
  return Found;
}

Elf_Data *ElfReader::data(uint64_t Offset, uint64_t Bytes, Elf_Type Type) const {
  requireBytes(Offset, Bytes);
  Elf_Data *Found = elf_getdata_rawchunk(Handle.get(), static_cast<int64_t>(Offset), Bytes, Type);
  if (!Found)
    throw damage();
  return Found;
}

std::string_view ElfReader::bytes(uint64_t Offset, uint64_t Count) const {
  if (Count == 0)
    return {};
  return {static_cast<const char *>(data(Offset, Count, ELF_T_BYTE)->d_buf), Count};
}

std::vector<Note> ElfReader::notes(uint64_t Offset, uint64_t Bytes) const {
  if (Bytes == 0)
    return {};
  // Never ELF_T_NHDR8, for the reason in the runtime's noteIn().
  Elf_Data *All = data(Offset, Bytes, ELF_T_NHDR);
  const std::string_view Whole(static_cast<const char *>(All->d_buf), All->d_size);
  std::vector<Note> Found;
  GElf_Nhdr Head;
  for (size_t Next = 0, OwnerAt, DescriptionAt;
       (Next = gelf_getnote(All, Next, &Head, &OwnerAt, &DescriptionAt)) != 0;) {
    const std::string_view Owner = Whole.substr(OwnerAt, Head.n_namesz);
    Found.push_back({Owner.substr(0, Owner.find('\0')), Head.n_type,
                     Whole.substr(DescriptionAt, Head.n_descsz), DescriptionAt});
  }
  return Found;
}

} // namespace secheap::command
