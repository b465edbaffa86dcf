#include "checks/scatter.h"

#include "checks/readable.h"

namespace secheap::checks {
namespace {

// For a name or control data, which need no alignment beyond kPartAlignment.
constexpr size_t kPartAlignment = 16;

Landing landingFor(const void *buffer, size_t count, bool whole) {
  const size_t room = buffer ? roomAt(addressOf(buffer), true) : map::kUnbounded;
  return count <= room ? Landing{} : Landing::of(addressOf(buffer), room, count, whole);
}

void deliverPart(const Call &call, const Landing &landing, size_t bytes) {
  judgeBuffer(call, landing.target, bytes, true);
  landing.move(0, bytes, landing.target);
}

} // namespace

void judgeFilled(const Call &call, const iovec *vectors, size_t count, size_t bytes) {
  for (size_t index = 0; index < count && bytes != 0; index++) {
    const size_t share = min(bytes, vectors[index].iov_len);
    judgeBuffer(call, addressOf(vectors[index].iov_base), share, call.row.accesses[0].writes);
    bytes -= share;
  }
}

size_t controlBytesOf(const msghdr &header) {
  size_t end = 0;
  for (size_t at = 0; at + sizeof(cmsghdr) <= header.msg_controllen; at = CMSG_ALIGN(end)) {
    const auto length = loadFrom<size_t>(addressOf(header.msg_control) + at);
    end = at + clamp(length, sizeof(cmsghdr), header.msg_controllen - at);
  }
  return end;
}

// Data reaches the vectors after a generous one only once it has overflowed that. So one landing
// stands for the first generous vector and all that follow it.
struct Scatter::Plan {
  msghdr asked;
  bool seesVectors = false;
  size_t first = 0;       // The index of that vector.
  size_t firstLength = 0; // The program's count for it.
  size_t before = 0;      // The bytes of the vectors before it.
  Landing data, name, control;

  size_t listBytes() const { return data.bytes ? asked.msg_iovlen * sizeof(iovec) : 0; }
  size_t partBytes() const {
    return listBytes() + alignUp(name.bytes, kPartAlignment) +
           alignUp(control.bytes, kPartAlignment);
  }
};

Scatter::Scatter(const Call &call, List list, bool mayDiscard)
    : call(call), list(list), mayDiscard(mayDiscard) {
  if (list == List::Messages)
    count = min(min(call.countOf(1), kMostListed), call.roomOf(1) / sizeof(mmsghdr));
  if (!isReadable(call.addressOf(1),
                  call.bytesOf(1, list == List::Vectors ? call.countOf(1) : count)))
    return;
  const bool whole = mayDiscard || mayGoOn(call);
  if (!lay(whole) && !(whole && lay(false)))
    copies = nullptr;
}

Scatter::Plan Scatter::planFor(size_t index, bool whole) const {
  Plan plan = {};
  msghdr &asked = plan.asked;
  if (list == List::Vectors) {
    asked.msg_iov = pointerTo<iovec>(call.addressOf(1));
    asked.msg_iovlen = call.countOf(1);
  } else {
    asked = loadFrom<msghdr>(call.addressOf(1) + call.bytesOf(1, index));
  }
  plan.name =
      landingFor(asked.msg_name, min(size_t{asked.msg_namelen}, sizeof(sockaddr_storage)), false);
  plan.control = landingFor(asked.msg_control, asked.msg_controllen, false);
  plan.seesVectors = asked.msg_iovlen <= kMostListed &&
                     isReadable(addressOf(asked.msg_iov), asked.msg_iovlen * sizeof(iovec));
  if (!plan.seesVectors)
    return plan;

  for (; plan.first < asked.msg_iovlen; plan.first++) {
    const iovec &vector = asked.msg_iov[plan.first];
    if (landingFor(vector.iov_base, vector.iov_len, false).bytes != 0)
      break;
    plan.before = saturatingAdd(plan.before, vector.iov_len);
  }
  size_t rest = 0;
  for (size_t each = plan.first; each < asked.msg_iovlen; each++) {
    if (asked.msg_iov[each].iov_len > PTRDIFF_MAX) // The kernel refuses the whole list.
      return plan;
    rest = saturatingAdd(rest, asked.msg_iov[each].iov_len);
  }
  if (rest != 0)
    plan.data = landingFor(asked.msg_iov[plan.first].iov_base, rest, whole);
  return plan;
}

// The scratch holds the headers, the plans, each message's small parts, and then the data's pages.
bool Scatter::lay(bool whole) {
  size_t partBytes = count * (sizeof(mmsghdr) + sizeof(Plan));
  size_t pageBytes = 0;
  for (size_t index = 0; index < count; index++) {
    const Plan plan = planFor(index, whole);
    partBytes += plan.partBytes();
    pageBytes += plan.data.footprint();
  }
  partBytes = alignUp(partBytes, kLeastPageBytes);
  char *const memory = scratch.reserve(partBytes + pageBytes);
  if (!memory)
    return false;
  copies = reinterpret_cast<mmsghdr *>(memory);
  plans = reinterpret_cast<Plan *>(copies + count);
  size_t part = count * (sizeof(mmsghdr) + sizeof(Plan));
  size_t page = partBytes;
  auto take = [&](size_t bytes) {
    char *const start = memory + part;
    part += alignUp(bytes, kPartAlignment);
    return start;
  };

  for (size_t index = 0; index < count; index++) {
    Plan &plan = plans[index];
    plan = planFor(index, whole);
    // Another thread may have changed the lists since they were measured.
    if (part + plan.partBytes() > partBytes || page + plan.data.footprint() > partBytes + pageBytes)
      return false;
    msghdr &copy = copies[index].msg_hdr;
    copy = plan.asked;
    if (plan.name.bytes)
      copy.msg_name = plan.name.start = take(plan.name.bytes);
    if (plan.control.bytes) {
      copy.msg_control = plan.control.start = take(plan.control.bytes);
      copy.msg_controllen = plan.control.bytes;
      // The kernel skips the padding between parts, which must not show an earlier call's data.
      plan.control.mirror();
    }
    if (plan.data.bytes) {
      plan.data.place(memory + page);
      page += plan.data.footprint();
      if (mayDiscard)
        plan.data.mirror();
      copy.msg_iov = reinterpret_cast<iovec *>(take(plan.listBytes()));
      os::libc->memcpy(copy.msg_iov, plan.asked.msg_iov, plan.listBytes());
      plan.firstLength = copy.msg_iov[plan.first].iov_len;
      copy.msg_iov[plan.first] = {plan.data.start, plan.data.bytes};
      copy.msg_iovlen = plan.first + 1;
    }
  }
  return true;
}

bool Scatter::substitute(uintptr_t *bits) const {
  if (!copies)
    return false;
  const Access &access = call.row.accesses[1];
  const msghdr &only = copies->msg_hdr;
  bits[access.pointer] = list == List::Vectors ? addressOf(only.msg_iov) : addressOf(copies);
  if (list != List::Message)
    bits[access.count.argument] = list == List::Vectors ? only.msg_iovlen : count;
  return true;
}

void Scatter::deliver(long result) const {
  if (result < 0)
    return;
  if (list != List::Messages)
    return deliver(0, result);
  for (long index = 0; index < result; index++) {
    deliver(index, copies[index].msg_len);
    pointerTo<mmsghdr>(call.addressOf(1))[index].msg_len = copies[index].msg_len;
  }
  // With every header in the block filled, the kernel would have gone on to the next.
  if (static_cast<size_t>(result) == count && count < min(call.countOf(1), kMostListed))
    judge(call, 1, call.bytesOf(1, count + 1));
}

void Scatter::deliver(size_t index, size_t bytes) const {
  const Plan &plan = plans[index];
  const msghdr &copy = copies[index].msg_hdr;
  if (plan.data.bytes && bytes > plan.before) {
    size_t landed = min(bytes - plan.before, plan.data.bytes);
    if (mayDiscard)
      landed = plan.data.changed(landed);
    copy.msg_iov[plan.first] = {pointerTo(plan.data.target), plan.firstLength};
    judgeFilled(call, copy.msg_iov + plan.first, plan.asked.msg_iovlen - plan.first, landed);
    for (size_t each = plan.first, offset = 0; offset < landed && each < plan.asked.msg_iovlen;
         each++) {
      const size_t share = min(landed - offset, copy.msg_iov[each].iov_len);
      plan.data.move(offset, share, addressOf(copy.msg_iov[each].iov_base));
      offset += share;
    }
  } else if (!plan.seesVectors && !mayDiscard) {
    judgeFilled(call, copy.msg_iov, copy.msg_iovlen, bytes);
  }
  if (list == List::Vectors)
    return;

  if (plan.name.bytes)
    deliverPart(call, plan.name, min(plan.name.bytes, size_t{copy.msg_namelen}));
  if (plan.control.bytes)
    deliverPart(call, plan.control, controlBytesOf(copy));
  msghdr &header = *pointerTo<msghdr>(call.addressOf(1) + call.bytesOf(1, index));
  header.msg_namelen = copy.msg_namelen;
  header.msg_controllen = copy.msg_controllen;
  header.msg_flags = copy.msg_flags;
}

} // namespace secheap::checks
