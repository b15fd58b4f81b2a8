#include <iostream>
#include <string>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    string s, t;
    cin >> s >> t;
    int n = s.size(), m = t.size();
    for (int i = 0; i + m <= n; i++) {
        int j = 0;
        while (j < m && s[i + j] == t[j]) j++;
        if (j == m) {
            cout << i + 1 << "\n";
            return 0;
        }
    }
    cout << -1 << "\n";
}
