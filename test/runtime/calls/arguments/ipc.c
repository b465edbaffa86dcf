// Descriptors and messages between processes: each argument of the rows in ipc.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <aio.h>
#include <fcntl.h>
#include <mqueue.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/select.h>
#include <sys/sem.h>
#include <sys/sendfile.h>
#include <sys/shm.h>
#include <sys/uio.h>

int __mq_open_2(const char *, int);

#define VECTOR(start, length) COPY(&(struct iovec){start, length}, sizeof(struct iovec))
#define REQUEST &(struct aiocb){.aio_fildes = -1, .aio_buf = ROOM(9), .aio_nbytes = 9}

// The kernel looks at no more of a set than the table of descriptors has places for.
static void prepare(void) { REQUIRE(dup2(STDIN_FILENO, 100) == 100); }

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(fcntl, -1, F_GETLK, ROOM(sizeof(struct flock)))
CALL(fcntl64, -1, F_GETLK, ROOM(sizeof(struct flock)))
CALL(fcntl, -1, F_SETLK, ROOM(sizeof(struct flock)))
CALL(fcntl, -1, F_GETOWN_EX, ROOM(sizeof(struct f_owner_ex)))
CALL(ioctl, -1, FIONREAD, ROOM(sizeof(int)))
CALL(ioctl, -1, FIONBIO, ROOM(sizeof(int)))
CALL(ioctl, -1, TIOCGWINSZ, ROOM(sizeof(struct winsize)))
CALL(ioctl, -1, SIOCGIFMTU, ROOM(sizeof(struct ifreq)))
CALL(select, 65, ROOM(16), ROOM(16), ROOM(16), ROOM(sizeof(struct timeval)))
CALL(pselect, 64, ROOM(8), ROOM(8), ROOM(8), ROOM(sizeof(struct timespec)), ROOM(8))
CALL(epoll_ctl, -1, EPOLL_CTL_ADD, -1, ROOM(sizeof(struct epoll_event)))
CALL(eventfd_read, -1, ROOM(sizeof(void *)))

CALL(sendfile, -1, -1, ROOM(sizeof(void *)), 0)
CALL(sendfile64, -1, -1, ROOM(sizeof(void *)), 0)
CALL(splice, -1, ROOM(sizeof(void *)), -1, ROOM(sizeof(void *)), 1, 0)
CALL(copy_file_range, -1, ROOM(sizeof(void *)), -1, ROOM(sizeof(void *)), 1, 0)
CALL(vmsplice, -1, VECTOR(ROOM(8), 8), 1, 0)
CALL(process_vm_readv, getpid(), VECTOR(ROOM(8), 300), 1, VECTOR(AMPLE, 8), 1, 0)
CALL(process_vm_writev, getpid(), VECTOR(ROOM(8), 8), 1, VECTOR(AMPLE, 300), 1, 0)
#if __GLIBC_PREREQ(2, 36)
CALL(process_madvise, -1, ROOM(16), 1, 0, 0)
#endif

CALL(mq_open, TEXT("no slash"), O_CREAT, 0600, ROOM(sizeof(struct mq_attr)))
CALL(__mq_open_2, TEXT("no slash"), O_RDONLY)
CALL(mq_unlink, TEXT(MISSING))
CALL(shm_unlink, TEXT(MISSING))
CALL(mq_getattr, -1, ROOM(sizeof(struct mq_attr)))
CALL(mq_setattr, -1, ROOM(sizeof(struct mq_attr)), ROOM(sizeof(struct mq_attr)))
CALL(mq_notify, -1, ROOM(END_OF(struct sigevent, sigev_notify_attributes)))
CALL(mq_send, -1, ROOM(8), 8, 0)
CALL(mq_timedsend, -1, ROOM(8), 8, 0, ROOM(sizeof(struct timespec)))
CALL(mq_receive, -1, AMPLE, 300, ROOM(sizeof(int)))
CALL(mq_timedreceive, -1, AMPLE, 300, ROOM(sizeof(int)), ROOM(sizeof(struct timespec)))
CALL(shm_open, TEXT(MISSING), O_RDONLY, 0)

CALL(msgsnd, -1, ROOM(sizeof(long) + 5), 5, 0)
CALL(msgctl, -1, IPC_STAT, ROOM(sizeof(struct msqid_ds)))
CALL(shmctl, -1, IPC_SET, ROOM(sizeof(struct shmid_ds)))
CALL(semctl, -1, 0, IPC_STAT, ROOM(sizeof(struct semid_ds)))
CALL(semop, -1, ROOM(2 * sizeof(struct sembuf)), 2)
CALL(semtimedop, -1, ROOM(2 * sizeof(struct sembuf)), 2, ROOM(sizeof(struct timespec)))

CALL(aio_init, ROOM(END_OF(struct aioinit, aio_idle_time)))
CALL(aio_read, COPY(REQUEST, END_OF(struct aiocb, aio_offset)))
CALL(aio_read64, COPY(REQUEST, END_OF(struct aiocb, aio_offset)))
CALL(aio_write, COPY(REQUEST, END_OF(struct aiocb, aio_offset)))
CALL(aio_write64, COPY(REQUEST, END_OF(struct aiocb, aio_offset)))
CALL(aio_fsync, -1, ROOM(END_OF(struct aiocb, aio_offset)))
CALL(aio_fsync64, -1, ROOM(END_OF(struct aiocb, aio_offset)))
CALL(aio_error, ROOM(END_OF(struct aiocb, aio_offset)))
CALL(aio_error64, ROOM(END_OF(struct aiocb, aio_offset)))
CALL(aio_return, ROOM(END_OF(struct aiocb, aio_offset)))
CALL(aio_return64, ROOM(END_OF(struct aiocb, aio_offset)))
CALL(aio_cancel, -1, ROOM(END_OF(struct aiocb, aio_offset)))
CALL(aio_cancel64, -1, ROOM(END_OF(struct aiocb, aio_offset)))
CALL(aio_suspend, ROOM(8), 1, ROOM(sizeof(struct timespec)))
CALL(aio_suspend64, ROOM(8), 1, ROOM(sizeof(struct timespec)))
CALL(lio_listio, -1, COPY((void *[]){COPY(REQUEST, END_OF(struct aiocb, aio_offset))}, 8), 1, NULL)
CALL(lio_listio64, -1, COPY((void *[]){COPY(REQUEST, END_OF(struct aiocb, aio_offset))}, 8), 1,
     NULL)
// NOLINTEND(bugprone-*)
