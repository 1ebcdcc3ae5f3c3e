// A right solution to Algospot.
package main

import "fmt"

func main() {
	var width, height int
	var maze, row string
	fmt.Scan(&width, &height)
	for ; height > 0; height-- {
		fmt.Scan(&row)
		maze += row + "*"
	}
	walls := map[int]int{0: 0}
	levels := make([][]int, len(maze))
	levels[0] = []int{0}
	for level := range levels {
		for next := 0; next < len(levels[level]); next++ {
			at := levels[level][next]
			for _, to := range []int{at - width - 1, at + width + 1, at - 1, at + 1} {
				if _, seen := walls[to]; !seen && to >= 0 && to < len(maze) && maze[to] != '*' {
					walls[to] = level + int(maze[to]-'0')
					levels[walls[to]] = append(levels[walls[to]], to)
				}
			}
		}
	}
	fmt.Println(walls[len(maze)-2])
}
