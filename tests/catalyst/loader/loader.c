/* Stands in for a libcatalyst that is built on a separate Conduit, which no registry packages. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "catalyst.h"

enum { kNoImplementation = 1, kNotFound = 3, kNotCatalyst = 4, kConduitMismatch = 7 };

static const struct {
  int version;
  enum catalyst_status (*initialize)(const conduit_node*);
  enum catalyst_status (*execute)(const conduit_node*);
  enum catalyst_status (*finalize)(const conduit_node*);
  enum catalyst_status (*about)(conduit_node*);
  enum catalyst_status (*results)(conduit_node*);
  conduit_uint64 conduit_is_external;
} * implementation;

/* The real one has every function under this prefix too, as it does with its bundled Conduit. */
conduit_node* catalyst_conduit_node_fetch(conduit_node* node, const char* path) {
  return conduit_node_fetch(node, path);
}

static int load(void) {
  const char* name = getenv("CATALYST_IMPLEMENTATION_NAME");
  const char* folders = getenv("CATALYST_IMPLEMENTATION_PATHS");
  if (name == NULL || folders == NULL) return kNotFound;
  char path[4096];
  snprintf(path, sizeof path, "%.*s/libcatalyst-%s.so", (int)strcspn(folders, ":"), folders, name);
  void* library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
  if (library == NULL) {
    fprintf(stderr, "%s\n", dlerror());
    return kNotFound;
  }
  implementation = dlsym(library, "catalyst_api_impl");
  if (implementation == NULL) return kNotCatalyst;
  const int matches = implementation->version == 2 && implementation->conduit_is_external == 1;
  return matches ? catalyst_status_ok : kConduitMismatch;
}

#define FORWARD(call, node) \
  (implementation != NULL ? implementation->call(node) : (enum catalyst_status)kNoImplementation)

enum catalyst_status catalyst_initialize(const conduit_node* node) {
  const int status = implementation == NULL ? load() : catalyst_status_ok;
  return status == catalyst_status_ok ? FORWARD(initialize, node) : (enum catalyst_status)status;
}

enum catalyst_status catalyst_execute(const conduit_node* node) {
  return FORWARD(execute, node);
}

enum catalyst_status catalyst_finalize(const conduit_node* node) {
  return FORWARD(finalize, node);
}

enum catalyst_status catalyst_about(conduit_node* node) {
  return FORWARD(about, node);
}

enum catalyst_status catalyst_results(conduit_node* node) {
  return FORWARD(results, node);
}
