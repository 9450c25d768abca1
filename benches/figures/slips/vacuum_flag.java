import java.util.Scanner;

public class Main {
    static final int DIRTY = 0, WALL = 1, CLEAN = 2;
    static int[][] delta = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int n = sc.nextInt();
        int m = sc.nextInt();
        int row = sc.nextInt();
        int col = sc.nextInt();
        int dir = sc.nextInt();
        int[][] map = new int[n][m];
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < m; j++) {
                map[i][j] = sc.nextInt();
            }
        }

        map[row][col] = CLEAN;
        int result = 1;
        boolean moved = false;
        while (true) {
            moved = false;
            for (int k = 0; k < 4; k++) {
                dir = (dir + 3) % 4;
                int nr = row + delta[dir][0];
                int nc = col + delta[dir][1];
                if (map[nr][nc] == DIRTY) {
                    map[nr][nc] = CLEAN;
                    result++;
                    row = nr;
                    col = nc;
                    moved = true;
                    break;
                }
            }
            if (!moved) {
                row -= delta[dir][0];
                col -= delta[dir][1];
                if (map[row][col] == WALL) {
                    break;
                }
            }
        }
        System.out.println(result);
    }
}
