#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    string s, t;
    cin >> s >> t;
    int n = s.size(), m = t.size();
    vector<int> shift(26, m);
    for (int j = 0; j + 1 < m; j++) shift[t[j] - 'a'] = m - 1 - j;
    for (int i = 0; i + m <= n; i += shift[s[i + m - 1] - 'a']) {
        int j = m - 1;
        while (j >= 0 && s[i + j] == t[j]) j--;
        if (j < 0) {
            cout << i + 1 << "\n";
            return 0;
        }
    }
    cout << -1 << "\n";
}
