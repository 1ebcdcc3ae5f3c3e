// Wrong: it adds two separate escapes, so a shared door is counted twice.
#include "../../prison.h"

int solve(const Prison &prison) {
    std::vector<int> outside = zero_one_bfs(prison, 0);
    return outside[prison.cells.find('$')] + outside[prison.cells.rfind('$')];
}
