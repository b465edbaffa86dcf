#include "checks/indirect.h"

#include "checks/readable.h"

namespace secheap::checks {
namespace {

// The sizes that io.def spells out.
static_assert(sizeof(iovec) == 16 && sizeof(msghdr) == 56 && sizeof(mmsghdr) == 64);

// Each of these returns false if it leaves something to be judged later.
class Survey {
public:
  Survey(const Call &call, bool mayDiscard)
      : call(call), receives(call.row.accesses[0].writes), mayDiscard(mayDiscard) {}

  bool vectors(const iovec *list, size_t count) const {
    bool done = true;
    for (size_t index = 0; index < count; index++)
      done &= buffer(list[index].iov_base, list[index].iov_len, mayDiscard);
    return done;
  }

  bool message(const msghdr &header) const {
    // A limit for the sender's address is generous by custom, so no option judges it.
    const size_t name = min(size_t{header.msg_namelen}, sizeof(sockaddr_storage));
    bool done = buffer(header.msg_name, name, true);
    done &= buffer(header.msg_control, header.msg_controllen, false);
    if (header.msg_iovlen == 0 || header.msg_iovlen > kMostListed)
      return done;
    const uintptr_t list = addressOf(header.msg_iov);
    const size_t bytes = header.msg_iovlen * sizeof(iovec);
    if (SECHEAP_LIKELY(bytes <= roomAt(list, false)))
      return isReadable(list, bytes) && vectors(header.msg_iov, header.msg_iovlen) && done;
    judgeAt(call, list, bytes, false);
    return done;
  }

private:
  bool buffer(const void *start, size_t bytes, bool countMeansNothing) const {
    if (!start || SECHEAP_LIKELY(bytes <= roomAt(addressOf(start), receives)))
      return true;
    if (receives && (countMeansNothing || !countIsJudged(addressOf(start))))
      return false;
    judgeAt(call, addressOf(start), bytes, receives);
    return true;
  }

  const Call &call;
  bool receives;
  bool mayDiscard;
};

void judgeMovedMessage(const Call &call, const msghdr &header, size_t bytes) {
  const bool receives = call.row.accesses[0].writes;
  if (!receives) {
    Survey(call, false).message(header);
  } else {
    // The limit for the name is lost by now, and only the family is certain to be within it.
    if (header.msg_name)
      judgeBuffer(call, addressOf(header.msg_name),
                  min(size_t{header.msg_namelen}, sizeof(sa_family_t)), true);
    if (header.msg_control)
      judgeBuffer(call, addressOf(header.msg_control), controlBytesOf(header), true);
  }
  judgeFilled(call, header.msg_iov, header.msg_iovlen, bytes);
}

} // namespace

bool judgeListed(const Call &call, List list, bool mayDiscard) {
  if (call.countOf(1) == 0 || (list == List::Vectors && call.countOf(1) > kMostListed))
    return true;
  const uintptr_t start = call.addressOf(1);
  const size_t count = min(call.countOf(1), kMostListed);
  const size_t bytes = call.bytesOf(1, count);
  if (const size_t room = call.roomOf(1); SECHEAP_UNLIKELY(bytes > room)) {
    // recvmmsg comes to a header only once it has filled the one before.
    if (list == List::Messages && call.row.accesses[0].writes && room >= sizeof(mmsghdr) &&
        !countIsJudged(start))
      return false;
    judge(call, 1, bytes);
    return true;
  }
  if (!isReadable(start, bytes))
    return false;

  const Survey survey(call, mayDiscard);
  if (list == List::Vectors)
    return survey.vectors(pointerTo<iovec>(start), count);
  bool done = true;
  for (size_t index = 0; index < count; index++)
    done &= survey.message(*pointerTo<msghdr>(start + call.bytesOf(1, index)));
  return done;
}

void judgeMoved(const Call &call, List list, long result) {
  const uintptr_t start = call.addressOf(1);
  if (list == List::Vectors)
    return judgeFilled(call, pointerTo<iovec>(start), call.countOf(1), result);
  if (list == List::Message)
    return judgeMovedMessage(call, *pointerTo<msghdr>(start), result);
  const auto *messages = pointerTo<mmsghdr>(start);
  for (long index = 0; index < result; index++)
    judgeMovedMessage(call, messages[index].msg_hdr, messages[index].msg_len);
}

} // namespace secheap::checks
