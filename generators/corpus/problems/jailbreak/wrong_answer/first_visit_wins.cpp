// Wrong: a plain BFS finds the way of fewest steps, but a longer way can pass fewer doors.
#include "../../prison.h"

std::vector<int> plain_bfs(const Prison &prison, int source) {
    std::vector<int> doors(prison.size(), UNREACHED), queue{source};
    doors[source] = 0;
    for (size_t next = 0; next < queue.size(); next++) {
        int at = queue[next];
        for (int to : {at - prison.width, at + prison.width, at - 1, at + 1}) {
            if (!prison.can_enter(to) || doors[to] != UNREACHED) continue;
            doors[to] = doors[at] + prison.cost(to);
            queue.push_back(to);
        }
    }
    return doors;
}

int solve(const Prison &prison) { return best_meeting(prison, plain_bfs); }
