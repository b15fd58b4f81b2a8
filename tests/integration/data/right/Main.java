import java.io.*;
import java.util.*;

public class Main {
    static String solve(Reader input) throws IOException {
        StreamTokenizer tokens = new StreamTokenizer(new BufferedReader(input));
        int[] numbers = new int[10003];
        for (int i = 0; tokens.nextToken() != StreamTokenizer.TT_EOF; i++) numbers[i] = (int) tokens.nval;
        int n = numbers[0], m = numbers[1], t = numbers[2], best = 1 << 30;
        boolean[][] seen = new boolean[n][m];
        Queue<int[]> waiting = new ArrayDeque<>();
        waiting.add(new int[] {0, 0, 0});
        while (!waiting.isEmpty()) {
            int[] step = waiting.poll();
            int r = step[0], c = step[1], rest = n - 1 - r + m - 1 - c;
            if (r < 0 || r >= n || c < 0 || c >= m || seen[r][c] || numbers[3 + r * m + c] == 1) continue;
            seen[r][c] = true;
            if (numbers[3 + r * m + c] == 2 || rest == 0) best = Math.min(best, step[2] + rest);
            for (int d = -1; d <= 1; d += 2) {
                waiting.add(new int[] {r + d, c, step[2] + 1});
                waiting.add(new int[] {r, c + d, step[2] + 1});
            }
        }
        return best <= t ? String.valueOf(best) : "Fail";
    }

    public static void main(String[] args) throws Exception {
        System.out.println(solve(new InputStreamReader(System.in)));
    }
}
