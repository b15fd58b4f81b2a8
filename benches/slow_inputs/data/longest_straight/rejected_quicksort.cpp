#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

void quicksort(vector<int> &a, int lo, int hi) {
    int i = lo, j = hi, pivot = a[(lo + hi) / 2];
    while (i <= j) {
        while (a[i] < pivot) i++;
        while (a[j] > pivot) j--;
        if (i <= j) swap(a[i++], a[j--]);
    }
    if (lo < j) quicksort(a, lo, j);
    if (i < hi) quicksort(a, i, hi);
}

int main() {
    int t;
    scanf("%d", &t);
    while (t--) {
        int n;
        scanf("%d", &n);
        vector<int> a(n);
        for (int &x : a) scanf("%d", &x);
        quicksort(a, 0, n - 1);
        int best = 1, run = 1;
        for (int i = 1; i < n; i++) {
            if (a[i] == a[i - 1]) continue;
            run = a[i] == a[i - 1] + 1 ? run + 1 : 1;
            best = max(best, run);
        }
        printf("%d\n", best);
    }
}
