// Too slow: a depth-first search that follows every way that is no worse than the best so far.
// A maze has a vast number of equally good ways.
#include "../../maze.h"

void follow(const Maze &maze, std::vector<int> &walls, std::vector<bool> &on_way, int at) {
    on_way[at] = true;
    for (int to : maze.neighbours(at)) {
        if (on_way[to] || walls[at] + maze.cost(to) > walls[to]) continue;
        walls[to] = walls[at] + maze.cost(to);
        follow(maze, walls, on_way, to);
    }
    on_way[at] = false;
}

void search(const Maze &maze, std::vector<int> &walls) {
    std::vector<bool> on_way(maze.size());
    follow(maze, walls, on_way, 0);
}
