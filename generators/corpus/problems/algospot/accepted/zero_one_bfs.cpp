// Right: a 0-1 BFS. Floor goes to the front of the queue and a wall to the back, so it stays sorted.
#include "../../maze.h"

void search(const Maze &maze, std::vector<int> &walls) {
    for (std::deque<int> queue{0}; !queue.empty();) {
        int at = queue.front();
        queue.pop_front();
        for (int to : maze.neighbours(at)) {
            if (walls[to] != UNREACHED) continue;
            walls[to] = walls[at] + maze.cost(to);
            maze.cost(to) ? queue.push_back(to) : queue.push_front(to);
        }
    }
}
