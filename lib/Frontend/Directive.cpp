//===- Directive.cpp - Parsed directives of both dialects -----------------===//

#include "Frontend/Directive.h"
