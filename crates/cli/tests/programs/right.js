// A right solution to Algospot. The tests put their own lines in place of the mark.
const [, ...rows] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split("\n");
// LOCAL
const maze = rows.join("*");
const stride = rows[0].length + 1;
const walls = new Map([[0, 0]]);
for (const queue = [0]; queue.length > 0; ) {
  const at = queue.shift();
  for (const to of [at - stride, at + stride, at - 1, at + 1]) {
    if (!maze[to] || maze[to] === "*" || walls.has(to)) continue;
    walls.set(to, walls.get(at) + Number(maze[to]));
    if (maze[to] === "1") queue.push(to);
    else queue.unshift(to);
  }
}
console.log(walls.get(maze.length - 1));
