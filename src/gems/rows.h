// The limit of the Rows gem, which the importer must know too.
#pragma once

enum { MOST_TYPED_ROWS = 5000 };
