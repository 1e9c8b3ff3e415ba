// A private condition chooses among pointers into one array, and null.
#include <stdio.h>
input private signed char marks[4], wanted;
struct person { char name[4]; int mark; struct person *next; };
struct person people[4] = {{"ann"}, {"bob"}, {"cy"}, {"dee"}};
struct person *last;

static struct person *find(struct person *from, int n, int mark) {
    for (struct person *p = from; p < from + n; p++)
        if (p->mark == mark) return p;
    return NULL;
}

int main(void) {
    for (int i = 0; i < 4; i++) people[i].mark = marks[i];
    int *best = &people[0].mark;
    const char *winner = people[0].name;
    for (int i = 1; i < 4; i++)
        if (people[i].mark > *best) {
            best = &people[i].mark;
            winner = people[i].name;
        }
    printf("%s %d\n", winner, *best);
    struct person *found = find(people, 4, wanted), *missing = find(people, 4, wanted + 1);
    printf("%d %d %d\n", found != NULL, missing != NULL, found ? (int)(found - people) : -1);
    if (missing) missing->mark = 0;
    for (int i = 0; i < 4; i++)
        if (people[i].mark > 4) {
            people[i].next = last;
            last = &people[i];
        }
    int total = 0;
    for (struct person *p = last; p; p = p->next) bound(4) total = total * 10 + p->mark;
    printf("%d\n", total);
}
