// Too slow: it sweeps the whole map until nothing changes. A winding way needs thousands of sweeps.
#include "../../prison.h"

std::vector<int> sweeps(const Prison &prison, int source) {
    std::vector<int> doors(prison.size(), UNREACHED), before;
    doors[source] = 0;
    while (doors != before) {
        before = doors;
        for (int at = 0; at < prison.size(); at++)
            for (int to : {at - prison.width, at + prison.width, at - 1, at + 1})
                if (prison.can_enter(to))
                    doors[to] = std::min(doors[to], before[at] + prison.cost(to));
    }
    return doors;
}

int solve(const Prison &prison) { return best_meeting(prison, sweeps); }
