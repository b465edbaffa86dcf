#include "backend/queues.h"

namespace secheap::backend {

Queues noQueues;
SECHEAP_THREAD_LOCAL Queues *threadQueues = &noQueues;

} // namespace secheap::backend
