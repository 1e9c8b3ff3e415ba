#include <secure.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

input private struct { uint32_t id; char condition[12]; } patients[];
input private struct { uint32_t id; int amount; } claims[];

int main(void) {
    const int n = countof(patients), m = countof(claims);
    uint32_t patient_ids[n], claim_ids[m];
    char conditions[n][12];
    int amounts[m];
    for (int i = 0; i < n; i++) {
        patient_ids[i] = patients[i].id;
        memcpy(conditions[i], patients[i].condition, 12);
    }
    for (int i = 0; i < m; i++) claim_ids[i] = claims[i].id, amounts[i] = claims[i].amount;

    // Join: what each patient claimed, if anything.
    int claimed[n];
    bool is_member[n], is_costly[n];
    SECURE_LOOKUP(claim_ids, amounts, m, patient_ids, n, claimed, is_member);
    for (int i = 0; i < n; i++) is_costly[i] = is_member[i] && claimed[i] >= 1000;

    // Group: the costly patients of each condition.
    char names[n][12];
    int costly[n], sizes[n], groups;
    SECURE_GROUP(conditions, is_costly, n, names, costly, sizes, groups);

    // Hide small groups, and move them to the end, so that no gap shows where one was.
    struct row { char name[12]; int count; } rows[n];
    bool is_hidden[n];
    for (int i = 0; i < n; i++) {
        is_hidden[i] = costly[i] < 10;
        memcpy(rows[i].name, names[i], 12);
        rows[i].count = costly[i];
    }
    SECURE_STABLE_SORT(is_hidden, rows, n);

    // At most n / 10 groups are left. One patient changes one count by 1, and epsilon is 1 / 1.
    for (int i = 0; i < n / 10; i++) {
        rows[i].count += secure_laplace(1, 1, 1);
        if (is_hidden[i]) rows[i] = (struct row){"-", 0};
        printf("%-12s %d\n", rows[i].name, rows[i].count);
    }
}
