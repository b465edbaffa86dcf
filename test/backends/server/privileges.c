// The server starts by giving up whatever its program could give up later.
//
// REQUIRES: root
// RUN: %cc %s -o %t && %cc %S/Inputs/without.c -o %t.without
// DEFINE: %{run} = %source_dir/test/support/unwarned %served %t
// RUN: %{run} root && %{run} dropped && %{run} seteuid && %{run} set-uid && %{run} capable
// RUN: %{run} namespace
//
// Where it cannot, it serves all the same, and says so.
// RUN: %t.without setresuid %served /bin/true 2>&1 | FileCheck %s
// RUN: %t.without '!setresuid' %served /bin/true 2>&1 | FileCheck %s
// CHECK: WARNING: SecHeap: backend=server: {{.*}}giving up its privileges

#include "Inputs/servers.h"

#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { NO_ONE = 65535, USER = 61001, OWNER = 61002, OUTSIDE = 62000 };

static void require_ids(const char *status, const char *label, int id) {
  char line[64];
  snprintf(line, sizeof line, "\n%s:\t%d\t%d\t%d\t%d\n", label, id, id, id, id);
  REQUIRE(strstr(status, line));
}

static void require_server(pid_t client, int id) {
  const pid_t server = server_of(client);
  REQUIRE(server != 0);
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/task", server);
  DIR *threads = opendir(path);
  REQUIRE(threads);
  for (const struct dirent *entry = NULL; (entry = readdir(threads));) {
    if (entry->d_name[0] == '.')
      continue;
    const char *status = read_proc((pid_t)to_size(entry->d_name), "status");
    require_ids(status, "Uid", id);
    require_ids(status, "Gid", id);
    REQUIRE(strstr(status, "\nGroups:\t \n") || strstr(status, "\nGroups:\t\n"));
    REQUIRE(strstr(status, "\nCapPrm:\t0000000000000000\n"));
  }
  closedir(threads);
}

static void require_closed_server(void) {
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/mem", server_of(getpid()));
  REQUIRE(open(path, O_RDONLY) == -1 && errno == EACCES);
}

static void become(int real, int effective) {
  REQUIRE(setgroups(0, NULL) == 0 && setresgid(real, effective, effective) == 0 &&
          setresuid(real, effective, effective) == 0);
}

static void write_map(pid_t process, const char *name) {
  char text[64];
  snprintf(text, sizeof text, "/proc/%d/%s", process, name);
  const int file = open(text, O_WRONLY);
  const int size = snprintf(text, sizeof text, "0 0 1\n100 %d 10\n", OUTSIDE);
  REQUIRE(write(file, text, size) == size);
  close(file);
}

// Returns the id that its server should have.
static int prepare(const char *how) {
  const gid_t group = 0;
  REQUIRE(setgroups(1, &group) == 0);
  if (strcmp(how, "seteuid") == 0)
    REQUIRE(seteuid(USER) == 0);
  if (strcmp(how, "set-uid") == 0) {
    become(USER, OWNER);
    return USER;
  }
  if (strcmp(how, "capable") == 0) {
    REQUIRE(prctl(PR_SET_KEEPCAPS, 1) == 0);
    become(USER, USER);
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct sets[2] = {{0, 1 << CAP_CHOWN, 0}};
    REQUIRE(syscall(SYS_capset, &header, sets) == 0);
    return USER;
  }
  return NO_ONE;
}

static void in_namespace(void) {
  const pid_t child = fork();
  if (child == 0) {
    if (unshare(CLONE_NEWUSER) != 0)
      _exit(0);
    raise(SIGSTOP);
    churn(1000);
    raise(SIGSTOP);
  }
  int status = 0;
  if (waitpid(child, &status, WUNTRACED) == child && status == 0)
    return;
  write_map(child, "uid_map");
  write_map(child, "gid_map");
  REQUIRE(kill(child, SIGCONT) == 0 && waitpid(child, &status, WUNTRACED) == child);
  require_server(child, OUTSIDE + 9);
  kill(child, SIGKILL);
}

int main(int argc, char **argv) {
  if (strcmp(argv[1], "namespace") == 0) {
    in_namespace();
    return 0;
  }
  const pid_t child = fork();
  if (child == 0) {
    const int id = prepare(argv[1]);
    churn(1000);
    // Even a program with the server's own ids cannot look into it.
    if (strcmp(argv[1], "dropped") == 0)
      become(NO_ONE, NO_ONE);
    if (strcmp(argv[1], "set-uid") == 0)
      REQUIRE(setresgid(USER, USER, USER) == 0 && setresuid(USER, USER, USER) == 0);
    require_server(getpid(), id);
    if (geteuid() != 0)
      require_closed_server();
    churn(1000);
    _exit(0);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child && status == 0);
}
