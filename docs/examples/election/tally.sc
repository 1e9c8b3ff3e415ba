#include <stdbool.h>
#include <stdio.h>

struct ballot {
    /// Ada Byron
    bool ada;
    /// Grace Hopper
    bool grace;
    /// Alan Turing
    bool alan;
};

#pragma secc input ballots one_row one_hot
/// Who should chair the society?
input private struct ballot ballots[];

int main(void) {
    int ada = 0, grace = 0, alan = 0;
    for (size_t i = 0; i < countof(ballots); i++) {
        ada += ballots[i].ada;
        grace += ballots[i].grace;
        alan += ballots[i].alan;
    }
    printf("Ada %d, Grace %d, Alan %d\n", ada, grace, alan);
    return 0;
}
