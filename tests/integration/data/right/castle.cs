using System;
using System.Collections.Generic;
using System.Linq;

class Program {
    static void Main() {
        int[] words = Console.In.ReadToEnd().Split((char[])null, StringSplitOptions.RemoveEmptyEntries).Select(int.Parse).ToArray();
        int n = words[0], m = words[1], t = words[2], best = int.MaxValue;
        int[] hours = Enumerable.Repeat(-1, n * m).ToArray();
        var queue = new Queue<int>();
        hours[0] = 0;
        queue.Enqueue(0);
        while (queue.Count > 0) {
            int cell = queue.Dequeue(), row = cell / m, column = cell % m;
            if (words[3 + cell] == 2 || cell == n * m - 1) best = Math.Min(best, hours[cell] + n - 1 - row + m - 1 - column);
            foreach (int next in new[] { row > 0 ? cell - m : -1, row < n - 1 ? cell + m : -1, column > 0 ? cell - 1 : -1, column < m - 1 ? cell + 1 : -1 }) {
                if (next < 0 || hours[next] >= 0 || words[3 + next] == 1) continue;
                hours[next] = hours[cell] + 1;
                queue.Enqueue(next);
            }
        }
        Console.WriteLine(best <= t ? best.ToString() : "Fail");
    }
}
