// Rows and fields at private indices are passed, returned, stored, compared and written through.
#include <stdio.h>
input private unsigned char i, j;
int m[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
struct member { int age; char name[4]; };
struct team { int score; struct member members[2]; } teams[3] = {
    {1, {{30, "ann"}, {31, "bo"}}}, {2, {{40, "cy"}, {41, "dee"}}}, {3, {{50, "ed"}, {51, "flo"}}}};
struct view { int *row; } view;

static int sum(const int *row) { return row[0] + row[1] + row[2] + row[3]; }
static int *second(int *row) { return row + 1; }
static int count(const int *from, int n) { return n == 0 ? 0 : *from + count(from + 1, n - 1); }

int main(void) {
    printf("%d %d %d\n", sum(m[i]), sum(m[0]), count(m[j], 3));
    *second(m[j]) += 100;
    view.row = m[i];
    view.row[j] = -1;
    int *cell = &m[i][j];
    printf("%d %d %d %d\n", m[1][1], *cell, (int)(cell - &m[0][0]), view.row + 1 == cell);
    struct team *team = &teams[i];
    int *age = &team->members[j].age;
    ++*age;
    printf("%s %d %d\n", teams[i].members[j].name, teams[2].members[1].age, (int)(team - teams));
    printf("%s|%.1s|\n", "secret" + i, team->members[0].name + j);
}
