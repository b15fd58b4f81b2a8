#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    string s, t;
    cin >> s >> t;
    int n = s.size(), m = t.size();
    vector<int> border(m);
    for (int i = 1, k = 0; i < m; i++) {
        while (k > 0 && t[i] != t[k]) k = border[k - 1];
        if (t[i] == t[k]) k++;
        border[i] = k;
    }
    for (int i = 0, k = 0; i < n; i++) {
        while (k > 0 && s[i] != t[k]) k = border[k - 1];
        if (s[i] == t[k]) k++;
        if (k == m) {
            cout << i - m + 2 << "\n";
            return 0;
        }
    }
    cout << -1 << "\n";
}
