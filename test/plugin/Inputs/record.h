#pragma once

#include <string.h>

struct Record {
  char name[12];
  char rest[52];
};

inline void setInHeader(Record *record, const char *text) { strcpy(record->name, text); }

struct Setter {
  virtual void set(Record *record, const char *text) { strcpy(record->name, text); }
};
