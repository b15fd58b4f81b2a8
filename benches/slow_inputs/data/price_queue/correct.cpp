#include <deque>
#include <iostream>
#include <string>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    int q;
    cin >> q;
    deque<long long> prices, lows;
    long long offset = 0;
    while (q--) {
        string op;
        long long x;
        cin >> op;
        if (op == "push") {
            cin >> x;
            x -= offset;
            prices.push_back(x);
            while (!lows.empty() && lows.back() > x) lows.pop_back();
            lows.push_back(x);
        } else if (op == "pop") {
            if (prices.empty()) continue;
            if (lows.front() == prices.front()) lows.pop_front();
            prices.pop_front();
        } else if (op == "raise") {
            cin >> x;
            offset += x;
        } else {
            cout << (lows.empty() ? -1 : lows.front() + offset) << "\n";
        }
    }
}
