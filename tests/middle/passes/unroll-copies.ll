; The copy of two cells under a private condition is unrolled. The loop around it stays.

define void @secc.start(ptr %best, i32 "secc.private" %new, i1 "secc.private" %wins) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %more = icmp slt i64 %i, 3
  br i1 %more, label %inner, label %exit
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %copy ]
  %inside = icmp slt i64 %k, 2
  br i1 %inside, label %copy, label %latch
copy:
  %cell = getelementptr i64, ptr %best, i64 %k
  %old = load i32, ptr %cell, !secc.region !0, !secc.private !2
  %kept = select i1 %wins, i32 %new, i32 %old
  store i32 %kept, ptr %cell, !secc.region !0
  %k.next = add i64 %k, 1
  br label %inner
latch:
  %i.next = add i64 %i, 1
  br label %outer
exit:
  ret void
}
; CHECK: icmp slt i64 {{.*}}, 3
; CHECK-NOT: phi
; CHECK-COUNT-2: store
; CHECK-NOT: store

!0 = !{i32 0}
!2 = !{}
