; The test for a sentinel is carried as a flag.

declare i32 @secc.private_input(i32, i1)

define i64 @secc.start() {
entry:
  br label %header
header:
  %i = phi i64 [ 0, %entry ], [ %i.next, %body ]
  %first = phi i64 [ -1, %entry ], [ %next, %body ]
  %more = icmp slt i64 %i, 100
  br i1 %more, label %body, label %exit
body:
  %x = call i32 @secc.private_input(i32 0, i1 true)
  %hit = icmp eq i32 %x, 7
  %waits = icmp slt i64 %first, 0
  %takes = select i1 %hit, i1 %waits, i1 false
  %next = select i1 %takes, i64 %i, i64 %first
  %i.next = add nsw i64 %i, 1
  br label %header
exit:
  ret i64 %first
}
; CHECK: [[WAITS:%.*]] = phi i1 [ true, %entry ]
; CHECK-NOT: icmp slt i64 %first
; CHECK: %takes = select i1 %hit, i1 [[WAITS]], i1 false
