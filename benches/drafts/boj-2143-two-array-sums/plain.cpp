#include <bits/stdc++.h>
using namespace std;

vector<long long> readPrefix() {
    int n;
    cin >> n;
    vector<long long> sums(n + 1);
    for (int i = 1; i <= n; i++) {
        cin >> sums[i];
        sums[i] += sums[i - 1];
    }
    return sums;
}

int main() {
    long long target, answer = 0;
    cin >> target;
    auto a = readPrefix();
    auto b = readPrefix();
    unordered_map<long long, int> ways;
    for (size_t i = 0; i < a.size(); i++)
        for (size_t j = i + 1; j < a.size(); j++) ways[a[j] - a[i]]++;
    for (size_t i = 0; i < b.size(); i++)
        for (size_t j = i + 1; j < b.size(); j++) {
            auto it = ways.find(target - (b[j] - b[i]));
            if (it != ways.end()) answer += it->second;
        }
    cout << answer << "\n";
}
