; Updates of one private place add up from 0, and are scattered once.

declare ptr @secc.subscript.ppi64i64i64(ptr, i64, i64, i64) nounwind willreturn memory(none)
declare ptr @secc.masked.ppi1(ptr, i1) nounwind willreturn memory(none)
declare i32 @secc.private_input(i32, i1)

define void @secc.start(ptr %bins, i64 "secc.private" %k, i64 %n) {
entry:
  %place = call ptr @secc.subscript.ppi64i64i64(ptr %bins, i64 %k, i64 10, i64 1)
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %x = call i32 @secc.private_input(i32 0, i1 true)
  %counts = icmp sgt i32 %x, 0
  %cell = call ptr @secc.masked.ppi1(ptr %place, i1 %counts)
  %old = load i32, ptr %cell, !secc.region !0, !secc.private !2
  %new = sub nsw i32 %old, %x
  store i32 %new, ptr %cell, !secc.region !0
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret void
}
; CHECK: [[SUM:%.*]] = phi i32 [ 0, %entry ]
; CHECK: %new = sub nsw i32 [[SUM]], %x
; CHECK-NEXT: select i1 %counts, i32 %new, i32 [[SUM]]
; CHECK-NOT: store
; CHECK: exit:
; CHECK-NEXT: [[CELL:%.*]] = call ptr @secc.masked{{.*}}(ptr %place, i1 true)
; CHECK-NEXT: [[OLD:%.*]] = load i32, ptr [[CELL]]
; CHECK-NEXT: [[NEW:%.*]] = add nsw i32 [[OLD]], [[SUM]]
; CHECK-NEXT: store i32 [[NEW]], ptr [[CELL]]

!0 = !{i32 0}
!2 = !{}
