// Right: a 0-1 BFS from each prisoner and one from the outside.
#include "../../prison.h"

int solve(const Prison &prison) { return best_meeting(prison, zero_one_bfs); }
