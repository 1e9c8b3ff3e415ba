; A cell that the loop chooses is loaded before it, and stored after it.

declare i32 @secc.private_input(i32, i1)

define void @secc.start(ptr %best, i64 %n) {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %more = icmp slt i64 %i, %n
  br i1 %more, label %body, label %exit
body:
  %x = call i32 @secc.private_input(i32 0, i1 true)
  %old = load i32, ptr %best, !secc.region !0, !secc.private !2
  %less = icmp slt i32 %x, %old
  %new = select i1 %less, i32 %x, i32 %old
  store i32 %new, ptr %best, !secc.region !0
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret void
}
; CHECK: [[FIRST:%.*]] = load i32, ptr %best
; CHECK: [[BEST:%.*]] = phi i32 [ [[FIRST]], %entry ], [ %new, %body ]
; CHECK-NOT: store
; CHECK: exit:
; CHECK-NEXT: store i32 [[BEST]], ptr %best

!0 = !{i32 0}
!2 = !{}
