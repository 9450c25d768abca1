#include <string>
#include <vector>
#include <map>
#include <algorithm>

using namespace std;

vector<pair<int, int>> makePath(vector<vector<int>>& points, vector<int>& route) {
    vector<pair<int, int>> path;
    int r = points[route[0] - 1][0];
    int c = points[route[0] - 1][1];
    for (int i = 1; i < route.size(); i++) {
        int tr = points[route[i] - 1][0];
        int tc = points[route[i] - 1][1];
        while (r != tr) {
            path.push_back({r, c});
            r += (tr > r) ? 1 : -1;
        }
        while (c != tc) {
            path.push_back({r, c});
            c += (tc > c) ? 1 : -1;
        }
    }
    path.push_back({r, c});
    return path;
}

int solution(vector<vector<int>> points, vector<vector<int>> routes) {
    int answer = 0;
    int longest = 0;
    vector<vector<pair<int, int>>> paths;
    for (auto& route : routes) {
        paths.push_back(makePath(points, route));
        longest = max(longest, (int)paths.back().size());
    }

    map<pair<int, int>, int> here;
    for (int t = 0; t < longest; t++) {
        here.clear();
        for (int i = 0; i < paths.size(); i++) {
            if (t >= paths[i].size()) continue;
            here[paths[i][t]]++;
        }
        for (auto& cell : here) {
            if (cell.second >= 2) answer++;
        }
    }
    return answer;
}
