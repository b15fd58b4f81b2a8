package `17836`.공주님

import kotlin.system.exitProcess

fun main() {
    val (n, m, t) = readLine()!!.split(" ").map { it.toInt() }
    val cells = List(n) { readLine()!!.split(" ") }
    val hours = mutableMapOf((0 to 0) to 0)
    val waiting = ArrayDeque(hours.keys)
    var best = 1 shl 30
    while (waiting.isNotEmpty()) {
        val (r, c) = waiting.removeFirst()
        val rest = n - 1 - r + m - 1 - c
        if (cells[r][c] == "2" || rest == 0) best = minOf(best, hours[r to c]!! + rest)
        for (next in listOf(r + 1 to c, r - 1 to c, r to c + 1, r to c - 1))
            if (next !in hours && (cells.getOrNull(next.first)?.getOrNull(next.second) ?: "1") != "1") {
                hours[next] = hours[r to c]!! + 1
                waiting.add(next)
            }
    }
    println(if (best <= t) "$best" else "Fail")
    exitProcess(0)
}
