// An intrusive doubly linked list. All zeroes is the empty list.
#pragma once

#include "base/compiler.h"

namespace secheap {

template <class T> struct Link {
  T *previous;
  T *next;
};

template <class T, Link<T> T::*kLink> class List {
public:
  T *front() const { return first; }
  T *back() const { return last; }
  static T *after(T *item) { return (item->*kLink).next; }

  // From the front. `visit` may remove the item that it is given.
  template <class Visit> void forEach(Visit visit) const {
    for (T *item = first, *next = nullptr; item; item = next) {
      next = after(item);
      visit(*item);
    }
  }

  void pushFront(T *item) { insert(item, nullptr, first); }
  void pushBack(T *item) { insert(item, last, nullptr); }

  void remove(T *item) {
    const Link<T> link = item->*kLink;
    T *&fromFront = link.previous ? (link.previous->*kLink).next : first;
    T *&fromBack = link.next ? (link.next->*kLink).previous : last;
    SECHEAP_ASSERT(fromFront == item && fromBack == item);
    fromFront = link.next;
    fromBack = link.previous;
  }

  T *popFront() {
    T *item = first;
    if (item)
      remove(item);
    return item;
  }

private:
  void insert(T *item, T *previous, T *next) {
    item->*kLink = {previous, next};
    (previous ? (previous->*kLink).next : first) = item;
    (next ? (next->*kLink).previous : last) = item;
  }

  T *first = nullptr;
  T *last = nullptr;
};

} // namespace secheap
