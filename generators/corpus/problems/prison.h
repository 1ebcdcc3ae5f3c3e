#include <algorithm>
#include <deque>
#include <iostream>
#include <string>
#include <vector>

const int UNREACHED = 1000000;

// The rows one after another, inside a ring of floor that stands for the outside.
struct Prison {
    int width = 0;
    std::string cells;

    int size() const { return cells.size(); }
    int cost(int at) const { return cells[at] == '#'; }
    bool can_enter(int at) const { return 0 <= at && at < size() && cells[at] != '*'; }
};

inline Prison read_prison() {
    int height, width;
    std::cin >> height >> width;
    std::string edge(width + 2, '.'), cells = edge, row;
    while (height-- > 0 && std::cin >> row) cells += '.' + row + '.';
    return {width + 2, cells + edge};
}

// A search gives the fewest doors from one cell to each cell.
using Search = std::vector<int> (*)(const Prison &, int source);

// The ways from both prisoners and from the outside meet on some cell, so try each cell.
// If that cell is a door, all three ways paid for it, but it is opened only once.
inline int best_meeting(const Prison &prison, Search search) {
    std::vector<int> first = search(prison, prison.cells.find('$'));
    std::vector<int> second = search(prison, prison.cells.rfind('$'));
    std::vector<int> outside = search(prison, 0);
    int best = UNREACHED;
    for (int at = 0; at < prison.size(); at++)
        best = std::min(best, first[at] + second[at] + outside[at] - 2 * prison.cost(at));
    return best;
}

// 0-1 BFS: floor goes to the front of the queue and a door to the back, so it stays sorted.
inline std::vector<int> zero_one_bfs(const Prison &prison, int source) {
    std::vector<int> doors(prison.size(), UNREACHED);
    std::deque<int> queue{source};
    doors[source] = 0;
    while (!queue.empty()) {
        int at = queue.front();
        queue.pop_front();
        for (int to : {at - prison.width, at + prison.width, at - 1, at + 1}) {
            if (!prison.can_enter(to) || doors[to] != UNREACHED) continue;
            doors[to] = doors[at] + prison.cost(to);
            prison.cost(to) ? queue.push_back(to) : queue.push_front(to);
        }
    }
    return doors;
}

int solve(const Prison &prison);

int main() {
    int cases;
    for (std::cin >> cases; cases > 0; cases--) std::cout << solve(read_prison()) << '\n';
}
