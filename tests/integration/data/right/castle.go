package main

import (
	"bufio"
	"fmt"
	"os"
)

func main() {
	input := bufio.NewReader(os.Stdin)
	var n, m, t int
	fmt.Fscan(input, &n, &m, &t)
	cells := make([]int, n*m)
	for i := range cells {
		fmt.Fscan(input, &cells[i])
	}
	best := 1 << 30
	for waiting := [][3]int{{0, 0, 0}}; len(waiting) > 0; waiting = waiting[1:] {
		r, c, hours := waiting[0][0], waiting[0][1], waiting[0][2]
		if r < 0 || r >= n || c < 0 || c >= m || cells[r*m+c] == 1 {
			continue
		}
		if rest := n - 1 - r + m - 1 - c; (cells[r*m+c] == 2 || rest == 0) && hours+rest < best {
			best = hours + rest
		}
		cells[r*m+c] = 1
		waiting = append(waiting, [3]int{r + 1, c, hours + 1}, [3]int{r - 1, c, hours + 1}, [3]int{r, c + 1, hours + 1}, [3]int{r, c - 1, hours + 1})
	}
	if best <= t {
		fmt.Println(best)
	} else {
		fmt.Println("Fail")
	}
}
