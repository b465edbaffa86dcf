#include "backend/queues.h"

namespace secheap::backend {

Queue noQueues[heap::kMostLanes];
SECHEAP_THREAD_LOCAL Queue *threadQueues = noQueues;

} // namespace secheap::backend
