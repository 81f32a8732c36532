// volk is shipped as source. As a system header, it is compiled without warnings.
#define VOLK_IMPLEMENTATION
#include <volk.h>
