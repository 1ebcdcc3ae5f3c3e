// A right solution to Algospot. The tests put their own lines in place of the two marks.
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Scanner;
// GLOBAL

public class Main {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        int width = in.nextInt(), height = in.nextInt();
        StringBuilder maze = new StringBuilder();
        while (height-- > 0) maze.append(in.next()).append('*');
        // LOCAL
        int[] walls = new int[maze.length()];
        Arrays.fill(walls, 1, walls.length, -1);
        for (ArrayDeque<Integer> queue = new ArrayDeque<>(Arrays.asList(0)); !queue.isEmpty(); ) {
            int at = queue.poll();
            for (int to : new int[] {at - width - 1, at + width + 1, at - 1, at + 1}) {
                if (to < 0 || to >= walls.length || maze.charAt(to) == '*' || walls[to] >= 0) continue;
                walls[to] = walls[at] + maze.charAt(to) - '0';
                if (walls[to] > walls[at]) queue.addLast(to);
                else queue.addFirst(to);
            }
        }
        System.out.println(walls[walls.length - 2]);
    }
}
