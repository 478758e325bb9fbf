#include <bits/stdc++.h>
using namespace std;

int n, rows[500], cols[500];
long long memo[500][500];

long long cost(int i, int j) {
    if (i == j) return 0;
    if (memo[i][j]) return memo[i][j];
    long long best = LLONG_MAX;
    for (int k = i; k < j; k++)
        best = min(best, cost(i, k) + cost(k + 1, j) + rows[i] * cols[k] * cols[j]);
    return memo[i][j] = best;
}

int main() {
    cin >> n;
    for (int i = 0; i < n; i++) cin >> rows[i] >> cols[i];
    cout << cost(0, n - 1) << "\n";
}
