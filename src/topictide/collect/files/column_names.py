"""The usual names of each field's column, the likeliest first, in simplified script and lower case."""

NAMES = {
    "id": """id externalid 编号 单号 受理号 受理编号 流水号 mid uuid guid idstr identifier reference
        序号 no number num 行号 index""",
    "title": "title 标题 headline 主题 subject 题目 题名 heading ཁ་བྱང འགོ་བརྗོད",
    "text": """fulltext text 正文 content 内容 正文内容 body 详情 详细内容 全文 文本 主要内容 具体内容
        maintext bodytext selftext contenttext textcontent contents message 留言 article post tweet
        comment 评论 原文 博文 诉求 complaint feedback review ནང་དོན description 描述 details detail
        desc summary abstract 摘要""",
    "published": """published publishedat publishtime publishedtime publishdate publisheddate
        publicationdate datepublished pubdate pubtime 发布时间 发表时间 发文时间 发帖时间 发稿时间
        发布日期 发表日期 出版日期 publishedon datetime 日期时间 时间 time date 日期 timestamp 时间戳
        posted postedat postedon createdat created createdon createtime createdtime createddate
        createdutc datecreated 创建时间 创建日期 提交时间 提交日期 submitted submittedat 受理时间
        受理日期 登记时间 登记日期 received receivedat ctime དུས་ཚོད ཟླ་ཚེས""",
    "url": "url 链接 网址 link 链接地址 permalink weburl sourceurl href",
    "source": """source 来源 sourcename 来源网站 来源名称 outlet publisher publication 媒体 媒体名称
        site sitename website 网站 网站名称 站点 站点名称 公众号 公众号名称 platform 平台""",
    "keywords": "keywords keyword 关键词 关键字 tags 标签 hashtags",
    "author": """author authorid userid 用户id 用户编号 uid 作者 user 用户 authorname authors username
        用户名 用户名称 用户昵称 screenname nickname 昵称 sender poster byline submitter 发布者 发布人
        发布者昵称 发帖人 提交人 发送人 博主 博主昵称 记者 账号 网友 姓名 联系人 留言人 留言者 投诉人
        诉求人 来信人 来电人 反映人 评论人 评论者 རྩོམ་པ་པོ""",
    "likes": """likes 点赞数 likecount likescount 点赞 点赞量 赞 赞数 赞同数 支持数 like upvotes ups
        favoritecount attitudescount""",
    "dislikes": "dislikes 反对数 dislikecount dislikescount 反对 点踩数 踩 踩数 dislike downvotes downs",
}

# What a row may be called. One of these can stand before any name: 留言时间, article_title.
KINDS = """评论 comment 留言 新闻 文章 微博 帖子 博文 笔记 视频 报道 资讯 稿件 文档 信息 消息 投诉 诉求
    来信 信件 来电 工单 问题 事项 事件 案件 反映 咨询 反馈 建议 举报 原文 网页 页面 article news post
    story tweet message document doc page item record ticket case complaint feedback review"""

# Ids that only count the rows of one export.
ROW_NUMBERS = {"序号", "行号", "index", "no", "num", "number"}
# Beside a title, this is how many comments there are.
COUNT_BESIDE_TITLE = "评论"
