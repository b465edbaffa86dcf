// The network: each argument of the rows in network.def.
// RUN: rm -rf %t.folder && mkdir %t.folder && cd %t.folder
// RUN: %cc -w %s -lresolv -o %t && %preload PATH=/nonexistent %t

#include "../Inputs/arguments.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/ether.h>
#include <netinet/tcp.h>
#include <nss.h>
#include <resolv.h>

// An empty label makes a query fail before it is sent, and so does an answer with no room.
#define NO_NAME "a..b"
#define FAR_END ((const unsigned char *)INTPTR_MAX)

static const char *const unknown = "unknown.invalid";

// Names are looked up in files alone, so nothing reaches the network.
static void prepare(void) {
  const char *databases[] = {"hosts", "networks", "services", "protocols",
                             "rpc",   "ethers",   "netgroup", "passwd"};
  for (size_t i = 0; i < COUNT_OF(databases); i++)
    REQUIRE(__nss_configure_lookup(databases[i], "files") == 0);
  REQUIRE(res_init() == 0);
  _res.nscount = 0;
}

// NOLINTBEGIN(bugprone-*): these functions are under test, whatever their merits.
CALL(setsockopt, -1, SOL_SOCKET, SO_LINGER, ROOM(sizeof(struct linger)), sizeof(struct linger))
CALL(setsockopt, -1, SOL_SOCKET, SO_REUSEADDR, ROOM(sizeof(int)), 300)
CALL(setsockopt, -1, IPPROTO_TCP, TCP_CONGESTION, ROOM(5), 5)
CALL(__cmsg_nxthdr, ROOM(48), ROOM(sizeof(void *)))
CALL(bindresvport, -1, ROOM(16))
CALL(getipv4sourcefilter, -1, (struct in_addr){0}, (struct in_addr){0}, ROOM(sizeof(int)),
     ROOM(sizeof(int)), NULL)
CALL(setipv4sourcefilter, -1, (struct in_addr){0}, (struct in_addr){0}, 0, 2, ROOM(8))
CALL(getsourcefilter, -1, 0, ROOM(16), 16, ROOM(sizeof(int)), ROOM(sizeof(int)), NULL)
CALL(setsourcefilter, -1, 0, ROOM(16), 16, 0, 1, ROOM(sizeof(struct sockaddr_storage)))
CALL(inet6_opt_set_val, AMPLE, 0, ROOM(4), 4)
CALL(inet6_opt_get_val, AMPLE, 0, ROOM(4), 4)

CALL(inet_addr, TEXT("1.2.3.4"))
CALL(inet_network, TEXT("1.2.3.4"))
CALL(inet_aton, TEXT("1.2.3.4"), ROOM(sizeof(int)))
CALL(inet_nsap_addr, TEXT("4700"), ROOM(2), 300)
CALL(inet_nsap_ntoa, 1, ROOM(1), ROOM(sizeof "00"))
CALL(ether_ntoa, ROOM(sizeof(struct ether_addr)))
CALL(ether_ntoa_r, ROOM(sizeof(struct ether_addr)), ROOM(sizeof "0:0:0:0:0:0"))
CALL(ether_aton, TEXT("1:2:3:4:5:6"))
CALL(ether_aton_r, TEXT("1:2:3:4:5:6"), ROOM(sizeof(struct ether_addr)))
CALL(ether_line, TEXT("1:2:3:4:5:6 host"), ROOM(sizeof(struct ether_addr)), ROOM(sizeof "host"))
CALL(if_nametoindex, TEXT("lo"))
CALL(if_indextoname, 1, ROOM(IF_NAMESIZE))
CALL(getifaddrs, ROOM(sizeof(void *)))

CALL(getaddrinfo, TEXT("127.0.0.1"), TEXT("80"), ROOM(END_OF(struct addrinfo, ai_protocol)),
     ROOM(sizeof(void *)))
CALL(freeaddrinfo, ROOM(sizeof(struct addrinfo)))
CALL(getnameinfo, COPY(&(struct sockaddr_in){AF_INET}, 8), 128, AMPLE, 64, NULL, 0, NI_NUMERICHOST)
CALL(getnameinfo, COPY(&(struct sockaddr_in6){AF_INET6}, 28), 128, AMPLE, 64, NULL, 0,
     NI_NUMERICHOST)
CALL(getaddrinfo_a, GAI_WAIT, ROOM(8), 1, NULL)
CALL(gai_suspend, ROOM(8), 1, ROOM(sizeof(struct timespec)))
CALL(gai_error, ROOM(END_OF(struct gaicb, __return)))
CALL(gethostbyname, TEXT("unknown"))
CALL(getnetbyname, TEXT("unknown"))
CALL(getprotobyname, TEXT("unknown"))
CALL(getrpcbyname, TEXT("unknown"))
CALL(setnetgrent, TEXT("unknown"))
CALL(herror, TEXT("unknown"))
CALL(gethostbyname2, TEXT("unknown"), AF_INET)
CALL(gethostbyaddr, ROOM(4), 4, AF_INET)
CALL(gethostbyname_r, TEXT("127.0.0.1"), ROOM(sizeof(struct hostent)), SCRATCH, 1024,
     ROOM(sizeof(void *)), ROOM(sizeof(int)))
CALL(gethostbyname2_r, TEXT("127.0.0.1"), AF_INET, ROOM(sizeof(struct hostent)), SCRATCH, 1024,
     ROOM(sizeof(void *)), ROOM(sizeof(int)))
CALL(gethostbyaddr_r, ROOM(4), 4, AF_INET, ROOM(sizeof(struct hostent)), SCRATCH, 1024,
     ROOM(sizeof(void *)), ROOM(sizeof(int)))
CALL(gethostent_r, ROOM(sizeof(struct hostent)), SCRATCH, 1024, ROOM(sizeof(void *)),
     ROOM(sizeof(int)))
CALL(getnetbyname_r, TEXT("unknown"), ROOM(sizeof(struct netent)), SCRATCH, 1024,
     ROOM(sizeof(void *)), ROOM(sizeof(int)))
CALL(getnetbyaddr_r, 0, AF_INET, ROOM(sizeof(struct netent)), SCRATCH, 1024, ROOM(sizeof(void *)),
     ROOM(sizeof(int)))
CALL(getnetent_r, ROOM(sizeof(struct netent)), SCRATCH, 1024, ROOM(sizeof(void *)),
     ROOM(sizeof(int)))
CALL(getservbyname, TEXT("echo"), TEXT("tcp"))
CALL(getservbyport, 0, TEXT("tcp"))
CALL(getservbyname_r, TEXT("echo"), TEXT("tcp"), ROOM(sizeof(struct servent)), SCRATCH, 1024,
     ROOM(sizeof(void *)))
CALL(getservbyport_r, 0, TEXT("tcp"), ROOM(sizeof(struct servent)), SCRATCH, 1024,
     ROOM(sizeof(void *)))
CALL(getservent_r, ROOM(sizeof(struct servent)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getprotobyname_r, TEXT("tcp"), ROOM(END_OF(struct protoent, p_proto)), SCRATCH, 1024,
     ROOM(sizeof(void *)))
CALL(getprotobynumber_r, 6, ROOM(END_OF(struct protoent, p_proto)), SCRATCH, 1024,
     ROOM(sizeof(void *)))
CALL(getprotoent_r, ROOM(END_OF(struct protoent, p_proto)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getrpcbyname_r, TEXT("nfs"), ROOM(END_OF(struct rpcent, r_number)), SCRATCH, 1024,
     ROOM(sizeof(void *)))
CALL(getrpcbynumber_r, 0, ROOM(END_OF(struct rpcent, r_number)), SCRATCH, 1024,
     ROOM(sizeof(void *)))
CALL(getrpcent_r, ROOM(END_OF(struct rpcent, r_number)), SCRATCH, 1024, ROOM(sizeof(void *)))
CALL(getnetgrent, ROOM(sizeof(void *)), ROOM(sizeof(void *)), ROOM(sizeof(void *)))
CALL(getnetgrent_r, ROOM(sizeof(void *)), ROOM(sizeof(void *)), ROOM(sizeof(void *)), SCRATCH, 1024)
CALL(innetgr, TEXT("group"), TEXT("host"), TEXT("user"), TEXT("domain"))
CALL(ether_hostton, TEXT("unknown"), ROOM(sizeof(struct ether_addr)))
CALL(ether_ntohost, AMPLE, ROOM(sizeof(struct ether_addr)))

CALL(rcmd, COPY(&unknown, sizeof(void *)), 0, TEXT("user"), TEXT("user"), TEXT("command"), NULL)
CALL(rexec, COPY(&unknown, sizeof(void *)), 0, TEXT("user"), TEXT("user"), TEXT("command"), NULL)
CALL(rcmd_af, COPY(&unknown, sizeof(void *)), 0, TEXT("user"), TEXT("user"), TEXT("command"), NULL,
     AF_INET)
CALL(rexec_af, COPY(&unknown, sizeof(void *)), 0, TEXT("user"), TEXT("user"), TEXT("command"), NULL,
     AF_INET)
CALL(ruserok, TEXT("unknown"), 0, TEXT("no one"), TEXT("no one"))
CALL(ruserok_af, TEXT("unknown"), 0, TEXT("no one"), TEXT("no one"), AF_INET)
CALL(iruserok, 0, 1, TEXT("no one"), TEXT("no one"))
CALL(iruserok_af, ROOM(sizeof(int)), 1, TEXT("no one"), TEXT("no one"), AF_UNSPEC)
CALL(rresvport_af, ROOM(sizeof(int)), AF_UNSPEC)

CALL(__res_ninit, ROOM(END_OF(struct __res_state, _flags)))
CALL(__res_nclose, AMPLE)
CALL(res_query, TEXT(NO_NAME), C_IN, T_A, AMPLE, 300)
CALL(res_search, TEXT(NO_NAME), C_IN, T_A, AMPLE, 300)
CALL(res_querydomain, TEXT(NO_NAME), TEXT("a"), C_IN, T_A, AMPLE, 300)
CALL(res_send, ROOM(12), 12, AMPLE, 0)
CALL(res_mkquery, QUERY, TEXT("a"), C_IN, T_A, NULL, 0, NULL, ROOM(19), 300)
CALL(res_nquery, &_res, TEXT(NO_NAME), C_IN, T_A, AMPLE, 300)
CALL(res_nsearch, &_res, TEXT(NO_NAME), C_IN, T_A, AMPLE, 300)
CALL(res_nquerydomain, &_res, TEXT(NO_NAME), TEXT("a"), C_IN, T_A, AMPLE, 300)
CALL(res_nsend, &_res, ROOM(12), 12, AMPLE, 0)
CALL(res_nmkquery, &_res, QUERY, TEXT("a"), C_IN, T_A, NULL, 0, NULL, ROOM(19), 300)
CALL(res_hnok, TEXT("a.b"))
CALL(res_ownok, TEXT("a.b"))
CALL(res_mailok, TEXT("a.b"))
CALL(res_dnok, TEXT("a.b"))

CALL(dn_comp, TEXT("a.b"), ROOM(5), 300, NULL, NULL)
CALL(ns_name_compress, TEXT("a.b"), ROOM(5), 300, NULL, NULL)
CALL(ns_name_pack, TEXT("\1a\1b"), ROOM(5), 300, NULL, NULL)
CALL(ns_name_pton, TEXT("a.b"), ROOM(5), 300)
CALL(ns_name_ntop, TEXT("\1a\1b"), ROOM(4), 300)
CALL(dn_expand, NULL, FAR_END, TEXT("\1a\1b"), ROOM(4), 300)
CALL(ns_name_uncompress, NULL, FAR_END, TEXT("\1a\1b"), ROOM(4), 300)
CALL(ns_name_unpack, NULL, FAR_END, TEXT("\1a\1b"), ROOM(5), 300)
CALL(dn_skipname, TEXT("\1a\1b"), FAR_END)
CALL(ns_name_skip, ROOM(sizeof(void *)), NULL)
// NOLINTEND(bugprone-*)
