#include <cstdio>
#include <cstring>
char s[200005];
int pi[200005];
bool seen[200005];
int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        scanf("%s", s);
        int n = strlen(s);
        memset(seen, 0, n + 1);
        for (int i = 1; i < n; i++) {
            int k = pi[i - 1];
            if (s[i] != s[k]) k = 0;
            pi[i] = k + (s[i] == s[k]);
        }
        for (int i = 1; i < n - 1; i++) seen[pi[i]] = true;
        int k = pi[n - 1];
        while (k && !seen[k]) k = pi[k - 1];
        printf("%d\n", k);
    }
}
