/* What simulations use of libcatalyst's header. */
#pragma once

#include <conduit.h>

#ifdef __cplusplus
extern "C" {
#endif

enum catalyst_status { catalyst_status_ok = 0, catalyst_status_largest = 255 };

enum catalyst_status catalyst_initialize(const conduit_node* node);
enum catalyst_status catalyst_execute(const conduit_node* node);
enum catalyst_status catalyst_finalize(const conduit_node* node);
enum catalyst_status catalyst_about(conduit_node* node);
enum catalyst_status catalyst_results(conduit_node* node);

#ifdef __cplusplus
}
#endif
