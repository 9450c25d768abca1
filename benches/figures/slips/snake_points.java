import java.io.*;
import java.util.*;

public class Main {
    static class Point {
        int r, c;

        Point(int r, int c) {
            this.r = r;
            this.c = c;
        }
    }

    static int N;
    static int[] dr = {0, 1, 0, -1};
    static int[] dc = {1, 0, -1, 0};
    static LinkedList<Point> snake = new LinkedList<>();

    static boolean isOver(int r, int c) {
        if (r < 1 || c < 1 || r > N || c > N) return true;
        for (int i = 0; i < snake.size(); i++) {
            Point p = snake.get(i);
            if (p.r == r && p.c == c) return true;
        }
        return false;
    }

    public static void main(String[] args) throws IOException {
        BufferedReader br = new BufferedReader(new InputStreamReader(System.in));
        N = Integer.parseInt(br.readLine().trim());
        boolean[][] apple = new boolean[N + 1][N + 1];
        int K = Integer.parseInt(br.readLine().trim());
        for (int i = 0; i < K; i++) {
            StringTokenizer st = new StringTokenizer(br.readLine());
            int r = Integer.parseInt(st.nextToken());
            int c = Integer.parseInt(st.nextToken());
            apple[r][c] = true;
        }
        Map<Integer, String> command = new HashMap<>();
        int L = Integer.parseInt(br.readLine().trim());
        for (int i = 0; i < L; i++) {
            StringTokenizer st = new StringTokenizer(br.readLine());
            command.put(Integer.parseInt(st.nextToken()), st.nextToken());
        }

        snake.add(new Point(1, 1));
        int time = 0;
        int d = 0;
        while (true) {
            time++;
            Point head = snake.peekLast();
            int nr = head.r + dr[d];
            int nc = head.c + dc[d];
            if (isOver(nr, nc)) break;
            snake.addLast(new Point(nr, nc));
            if (apple[nr][nc]) {
                apple[nr][nc] = false;
            } else {
                snake.pollFirst();
            }
            if (command.containsKey(time)) {
                if (command.get(time).equals("D")) {
                    d = (d + 1) % 4;
                } else {
                    d = d == 0 ? 3 : d - 1;
                }
            }
        }
        System.out.println(time);
    }
}
